package shop;

import com.github.javaparser.StaticJavaParser;
import com.github.javaparser.ast.expr.MethodCallExpr;
import com.github.javaparser.symbolsolver.JavaSymbolSolver;
import com.github.javaparser.symbolsolver.resolution.typesolvers.ReflectionTypeSolver;

/** Resolves a call in some source. */
public class Shop {
    public static void main(String[] arguments) {
        StaticJavaParser.getParserConfiguration().setSymbolResolver(new JavaSymbolSolver(new ReflectionTypeSolver()));
        var source = StaticJavaParser.parse("class Item { int size = \"tea\".length(); }");
        System.out.println(source.findAll(MethodCallExpr.class).get(0).resolve().getQualifiedSignature());
    }
}
