package users;

import scala.util.control.NonFatal$;

/** Catches what Scala's `Try` catches. */
public class Tries {
    public static void main(String[] arguments) {
        try {
            org.h2.Driver.load();
        } catch (Throwable thrown) {
            if (!NonFatal$.MODULE$.apply(thrown)) {
                throw thrown;
            }
        }
        System.out.println("all is well");
    }
}
