package shop;

import io.vertx.core.Vertx;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.web.Router;

/** Answers with an item as JSON. */
public class Shop {
    public static void main(String[] arguments) {
        // The threads of a server that could not start would keep the process alive.
        Thread.currentThread().setUncaughtExceptionHandler((thread, failure) -> stop(failure));
        var vertx = Vertx.vertx();
        var router = Router.router(vertx);
        router.get("/items/:name").handler(call -> call.json(JsonObject.of("name", call.pathParam("name"))));
        vertx.createHttpServer()
                .requestHandler(router)
                .listen(Integer.getInteger("port"), "127.0.0.1")
                .onFailure(Shop::stop);
    }

    private static void stop(Throwable failure) {
        failure.printStackTrace();
        System.exit(1);
    }
}
