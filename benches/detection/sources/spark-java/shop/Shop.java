package shop;

import com.google.gson.Gson;
import spark.Spark;

/** Answers with an item as JSON. */
public class Shop {
    public static void main(String[] arguments) {
        // Other threads would keep a program alive that has failed.
        Thread.currentThread().setUncaughtExceptionHandler((thread, error) -> {
            error.printStackTrace();
            Runtime.getRuntime().halt(1);
        });
        Spark.ipAddress("127.0.0.1");
        Spark.port(Integer.getInteger("port"));
        Spark.get("/items/:name", (call, reply) -> call.params(), new Gson()::toJson);
    }
}
