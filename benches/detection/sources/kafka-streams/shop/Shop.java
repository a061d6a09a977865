package shop;

import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.kstream.Consumed;

/** Passes a record through a topology. */
public class Shop {
    public static void main(String[] arguments) {
        // Other threads would keep a program alive that has failed.
        Thread.currentThread().setUncaughtExceptionHandler((thread, error) -> {
            error.printStackTrace();
            Runtime.getRuntime().halt(1);
        });
        var text = Serdes.String();
        var streams = new StreamsBuilder();
        streams.stream("orders", Consumed.with(text, text)).foreach((key, name) -> System.out.println("found " + name));
        try (var driver = new TopologyTestDriver(streams.build())) {
            driver.createInputTopic("orders", text.serializer(), text.serializer()).pipeInput("tea");
        }
    }
}
