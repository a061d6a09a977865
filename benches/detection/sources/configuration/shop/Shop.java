package shop;

import java.io.File;
import org.apache.commons.configuration2.YAMLConfiguration;
import org.apache.commons.configuration2.builder.fluent.Configurations;

/** Reads a setting. */
public class Shop {
    public static void main(String[] arguments) throws Exception {
        var settings = new Configurations().fileBased(YAMLConfiguration.class, new File("shop-api.yaml"));
        System.out.println("found " + settings.getString("info.title"));
    }
}
