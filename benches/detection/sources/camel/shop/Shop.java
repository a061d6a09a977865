package shop;

import java.util.Map;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.jackson.JacksonDataFormat;
import org.apache.camel.impl.DefaultCamelContext;

/** Sends an item down a route that makes JSON of it. */
public class Shop extends RouteBuilder {
    public static void main(String[] arguments) throws Exception {
        try (var context = new DefaultCamelContext()) {
            context.addRoutes(new Shop());
            context.start();
            var sender = context.createProducerTemplate();
            System.out.println(sender.requestBody("direct:items", Map.of("name", "tea"), String.class));
        }
    }

    @Override
    public void configure() {
        from("direct:items").marshal(new JacksonDataFormat());
    }
}
