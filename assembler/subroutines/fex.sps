* FEX, FEXT: A = E TO THE B, OR 10 TO THE B.
*   DIVIDE B BY XSTEP, THE ARGUMENT THAT GIVES 10. THE QUOTIENT IS
*   THE EXPONENT OF A, AND A SERIES MAKES ITS MANTISSA FROM THE
*   REMAINDER.

FEXT    TF    XSTEP,WONE
        TF    WY,WLN10,,             10 TO THE R IS E TO THE (R*LN 10)
        B7    XLOAD
FEX     TF    XSTEP,WLN10
        TF    WY,WONE
XLOAD   TFM   WBACK+6,*+20
        B7    WLOAD
        TFM   WBACK+6,*+20
        B7    WFIX
        CM    WEXP,3,10
        BNH   XSPLIT
        TFM   WEXP,3,8,              1000 OR MORE IS FAR OUT OF RANGE.
        TDM   WUNIT+1,9,,            SO IS 900, WHICH FITS BELOW
XSPLIT  TFM   XPLACE+6,99
        S     XPLACE+6,WEXP
        TF    79,WCLEAR
XPLACE  LD    *-*,WX,,               WEXP PLACES LEFT OF 99, TO MAKE B
        D     97,XSTEP
        TFM   WEXP,0,8
        A     WEXP,99-WLEN,,         THE QUOTIENT
        CM    WEXP,-99,10
        BNH   WUNDER,,,              1E-99 OR LESS IS ZERO, AS WITH IBM
        TF    WX,99,,                THE REMAINDER
        TFM   WBACK+6,*+20
        B7    WMUL
        TF    WY,WX,,                Y, WHICH IS UNDER LN 10 IN SIZE
* E TO THE Y = 1 + Y + Y*Y/2 + ... EACH TERM IS Y/N OF THE LAST.
        TF    XSUM,WONE
        TFM   WN,1,9
XTERM   A     XSUM,WX
        AM    WN,1,10
        TFM   WBACK+6,*+20
        B7    WMUL
        TFM   WBACK+6,*+20
        B7    WDIVN
        CM    WX,0,10
        BNZ   XTERM
        TF    WX,XSUM
        B7    WSTORE
XSTEP   DS    WLEN
XSUM    DS    WLEN
