package shop;

import org.odftoolkit.odfdom.doc.OdfTextDocument;

/** Writes a menu. */
public class Shop {
    public static void main(String[] arguments) throws Exception {
        var menu = OdfTextDocument.newTextDocument();
        menu.addText("tea");
        menu.save("menu.odt");
    }
}
