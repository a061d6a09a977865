package shop;

import com.itextpdf.html2pdf.HtmlConverter;
import java.io.FileOutputStream;

/** Prints a page. */
public class Shop {
    public static void main(String[] arguments) throws Exception {
        HtmlConverter.convertToPdf("<p>tea", new FileOutputStream("menu.pdf"));
    }
}
