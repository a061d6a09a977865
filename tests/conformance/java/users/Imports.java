package users;

import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** Starts Spring with a configuration that imports another. */
@Configuration(proxyBeanMethods = false)
public class Imports {
    @Configuration(proxyBeanMethods = false)
    @Import(Imported.class)
    static class Part {}

    public static void main(String[] arguments) {
        new AnnotationConfigApplicationContext(Imports.class).close();
        System.out.println("all is well");
    }
}
