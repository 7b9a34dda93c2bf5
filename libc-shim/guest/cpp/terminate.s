@ std::terminate's handler. Debian's libstdc++ has it abort without a word; this one, which Linux
@ uses, first names the exception that nothing caught.

        .data
        .balign 4
        .global _ZN10__cxxabiv119__terminate_handlerE
_ZN10__cxxabiv119__terminate_handlerE:
        .word   _ZN9__gnu_cxx27__verbose_terminate_handlerEv
