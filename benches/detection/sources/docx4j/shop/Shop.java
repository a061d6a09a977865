package shop;

import java.io.File;
import org.docx4j.openpackaging.packages.WordprocessingMLPackage;

/** Writes a menu. */
public class Shop {
    public static void main(String[] arguments) throws Exception {
        var menu = WordprocessingMLPackage.createPackage();
        menu.getMainDocumentPart().addParagraphOfText("tea");
        menu.save(new File("menu.docx"));
    }
}
