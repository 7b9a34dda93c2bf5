int in_assembly(int depth);
int in_c(int depth);

int in_c(int depth)
{
    int next = depth - 1;
    return next ? in_assembly(next) + 1 : 0;
}

int main(void)
{
    return in_assembly(2) * 0;
}
