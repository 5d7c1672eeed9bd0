* TFLS A,B COPIES THE FLOATING NUMBER B TO A, AS THE INSTRUCTION TFL DOES.

TFLS    TF    TFLS1+6,ADDRA
        TF    TFLS1+11,ADDRB
TFLS1   TF    *-*,*-*,,              THE EXPONENT
        TF    TFLS2+6,ADDRA
        TF    TFLS2+11,ADDRB
        SM    TFLS2+6,2,10
        SM    TFLS2+11,2,10
TFLS2   TF    *-*,*-*,,              THE MANTISSA
        B7    RETURN
