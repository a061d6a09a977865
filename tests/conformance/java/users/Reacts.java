package users;

import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** Starts Spring with a configuration that only a reactive application takes. */
@Configuration(proxyBeanMethods = false)
public class Reacts {
    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
    @Import(ForReactive.class)
    static class Part {}

    static class ForReactive {}

    public static void main(String[] arguments) {
        new AnnotationConfigApplicationContext(Reacts.class).close();
        System.out.println("all is well");
    }
}
