package users;

import org.objectweb.asm.ClassVisitor;

/** Makes a visitor for the API of ASM 9, as the compiler writes `Opcodes.ASM9`. */
public final class Visits {
    public static void main(String[] arguments) {
        new ClassVisitor(9 << 16) {}.visitEnd();
        System.out.println("all is well");
    }
}
