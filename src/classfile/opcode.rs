//! The instructions that we tell apart, and how long each instruction is.

pub const ACONST_NULL: u8 = 0x01;
pub const ICONST_0: u8 = 0x03;
pub const ICONST_5: u8 = 0x08;
pub const BIPUSH: u8 = 0x10;
pub const SIPUSH: u8 = 0x11;
pub const LDC: u8 = 0x12;
pub const LDC_W: u8 = 0x13;
pub const LDC2_W: u8 = 0x14;
pub const ALOAD: u8 = 0x19;
pub const ALOAD_0: u8 = 0x2A;
pub const ALOAD_3: u8 = 0x2D;
pub const AALOAD: u8 = 0x32;
pub const ASTORE: u8 = 0x3A;
pub const ASTORE_0: u8 = 0x4B;
pub const ASTORE_3: u8 = 0x4E;
pub const DUP: u8 = 0x59;
pub const DUP2_X2: u8 = 0x5E;
pub const SWAP: u8 = 0x5F;
pub const IINC: u8 = 0x84;
pub const IFEQ: u8 = 0x99;
pub const IFNE: u8 = 0x9A;
pub const IF_ACMPNE: u8 = 0xA6;
pub const GOTO: u8 = 0xA7;
pub const JSR: u8 = 0xA8;
pub const TABLESWITCH: u8 = 0xAA;
pub const LOOKUPSWITCH: u8 = 0xAB;
pub const IRETURN: u8 = 0xAC;
pub const ARETURN: u8 = 0xB0;
pub const RETURN: u8 = 0xB1;
pub const GETSTATIC: u8 = 0xB2;
pub const PUTSTATIC: u8 = 0xB3;
pub const GETFIELD: u8 = 0xB4;
pub const PUTFIELD: u8 = 0xB5;
pub const INVOKEVIRTUAL: u8 = 0xB6;
pub const INVOKESPECIAL: u8 = 0xB7;
pub const INVOKESTATIC: u8 = 0xB8;
pub const INVOKEINTERFACE: u8 = 0xB9;
pub const INVOKEDYNAMIC: u8 = 0xBA;
pub const NEW: u8 = 0xBB;
pub const ANEWARRAY: u8 = 0xBD;
pub const ATHROW: u8 = 0xBF;
pub const CHECKCAST: u8 = 0xC0;
pub const INSTANCEOF: u8 = 0xC1;
pub const WIDE: u8 = 0xC4;
pub const MULTIANEWARRAY: u8 = 0xC5;
pub const IFNULL: u8 = 0xC6;
pub const IFNONNULL: u8 = 0xC7;
pub const GOTO_W: u8 = 0xC8;
pub const JSR_W: u8 = 0xC9;

/// The length of an instruction that names no constant and goes on to the next. 0 for any other.
#[inline]
pub fn plain_length(opcode: u8) -> usize {
    const LENGTHS: [u8; 256] = {
        let mut lengths = [0; 256];
        let mut opcode = 0;
        while opcode <= JSR_W {
            lengths[opcode as usize] = match (opcode, OPERAND_LENGTHS[opcode as usize]) {
                (LDC..=LDC2_W | IFEQ..=NEW | ANEWARRAY | ATHROW..=INSTANCEOF | MULTIANEWARRAY.., _) | (_, None) => 0,
                (_, Some(operands)) => 1 + operands,
            };
            opcode += 1;
        }
        lengths
    };
    usize::from(LENGTHS[usize::from(opcode)])
}

/// The bytes that follow an opcode. `None` for a switch, for `wide`, and for what is no instruction.
#[inline]
pub fn operand_length(opcode: u8) -> Option<usize> {
    OPERAND_LENGTHS[usize::from(opcode)].map(usize::from)
}

const OPERAND_LENGTHS: [Option<u8>; 256] = {
    let mut lengths = [None; 256];
    let mut opcode = 0;
    while opcode <= JSR_W {
        lengths[opcode as usize] = match opcode {
            TABLESWITCH | LOOKUPSWITCH | WIDE => None,
            BIPUSH | LDC | 0x15..=ALOAD | 0x36..=ASTORE | 0xA9 | 0xBC => Some(1),
            SIPUSH | LDC_W | LDC2_W | IINC | IFEQ..=JSR | GETSTATIC..=INVOKESTATIC => Some(2),
            NEW | ANEWARRAY | CHECKCAST | INSTANCEOF | IFNULL | IFNONNULL => Some(2),
            MULTIANEWARRAY => Some(3),
            INVOKEINTERFACE | INVOKEDYNAMIC | GOTO_W | JSR_W => Some(4),
            _ => Some(0),
        };
        opcode += 1;
    }
    lengths
};
