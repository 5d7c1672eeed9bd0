* BTFS A,B PUTS THE FLOATING NUMBER B JUST BELOW A, AND CALLS A, AS BTFL DOES.

BTFS    TF    BTFS1+6,ADDRA
        TF    BTFS1+11,ADDRB
        SM    BTFS1+6,3,10
        SM    BTFS1+11,2,10
BTFS1   TF    *-*,*-*,,              THE MANTISSA
        TF    BTFS2+6,ADDRA
        TF    BTFS2+11,ADDRB
        TF    BTFS3+6,LEAVE+6,,      A MAY CALL MACROS, WHICH CHANGE LEAVE
        BV    BTFS2,,,               TURN OVERFLOW OFF
BTFS2   BT    *-*,*-*,,              THE EXPONENT, AND THE CALL
BTFS3   B7    *-*,,,                 BB COMES BACK HERE
