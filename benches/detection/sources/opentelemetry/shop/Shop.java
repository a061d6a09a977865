package shop;

import io.opentelemetry.exporter.logging.otlp.OtlpJsonLoggingSpanExporter;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;

/** Writes a span to its log. */
public class Shop {
    public static void main(String[] arguments) {
        var toLog = SimpleSpanProcessor.create(OtlpJsonLoggingSpanExporter.create());
        SdkTracerProvider.builder().addSpanProcessor(toLog).build().get("shop").spanBuilder("tea").startSpan().end();
    }
}
