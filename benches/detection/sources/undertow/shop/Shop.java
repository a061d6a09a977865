package shop;

import io.undertow.Undertow;

/** Answers with the path that it was asked for. */
public class Shop {
    public static void main(String[] arguments) {
        // Other threads would keep a program alive that has failed.
        Thread.currentThread().setUncaughtExceptionHandler((thread, error) -> {
            error.printStackTrace();
            Runtime.getRuntime().halt(1);
        });
        Undertow.builder()
                .addHttpListener(Integer.getInteger("port"), "127.0.0.1")
                .setHandler(call -> call.getResponseSender().send(call.getRequestPath()))
                .build()
                .start();
    }
}
