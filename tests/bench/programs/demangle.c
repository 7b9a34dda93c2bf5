/* Real code: libiberty's demangler for C++. */
#include <demangle.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const names[] = {
    "_ZNSt6vectorISt4pairIiNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEEESaIS7_EE9push_"
    "backERKS7_",
    "_ZNSt8_Rb_treeIiSt4pairIKidESt10_Select1stIS2_ESt4lessIiESaIS2_EE8_M_eraseEPSt13_Rb_tree_"
    "nodeIS2_E",
    "_ZN5shape7polygonILi5EdE5scaleIfEEvT_PFdddERA3_Kd",
};

int main(void)
{
    size_t total = 0;
    for (int i = 0; i < 15000; i++) {
        char *plain = cplus_demangle_v3(names[i % 3], DMGL_PARAMS | DMGL_ANSI);
        total += strlen(plain);
        free(plain);
    }
    printf("%lu\n", (unsigned long)total);
    return 0;
}
