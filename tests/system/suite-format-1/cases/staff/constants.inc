        .equ    TERMS, 6
