package shop;

import java.io.StringWriter;
import org.apache.velocity.app.VelocityEngine;
import org.apache.velocity.tools.ToolManager;

/** Fills in a template. */
public class Shop {
    public static void main(String[] arguments) {
        var page = new StringWriter();
        var tools = new ToolManager(true, true).createContext();
        new VelocityEngine().evaluate(tools, page, "menu", "#set($name = 'tea')$name.toUpperCase()");
        System.out.println(page);
    }
}
