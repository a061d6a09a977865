package shop;

import io.javalin.Javalin;
import java.util.Map;

/** Answers with an item as JSON. */
public class Shop {
    public static void main(String[] arguments) {
        Javalin.create()
                .get("/items/{name}", call -> call.json(Map.of("name", call.pathParam("name"))))
                .start("127.0.0.1", Integer.getInteger("port"));
    }
}
