package users;

import org.antlr.v4.runtime.CharStreams;
import org.apache.spark.sql.catalyst.parser.SqlBaseLexer;

/** Uses a lexer that ANTLR 4.9 generated. */
public final class Lexes {
    public static void main(String[] arguments) {
        new SqlBaseLexer(CharStreams.fromString("SELECT")).nextToken();
        System.out.println("all is well");
    }
}
