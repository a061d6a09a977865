package shop;

import io.swagger.parser.OpenAPIParser;

/** Reads the description of an API. */
public class Shop {
    public static void main(String[] arguments) {
        var api = new OpenAPIParser().readLocation("shop-api.yaml", null, null).getOpenAPI();
        System.out.println(api.getPaths().keySet());
    }
}
