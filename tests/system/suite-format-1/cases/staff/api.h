int add_step(int value);
void careless(void);
