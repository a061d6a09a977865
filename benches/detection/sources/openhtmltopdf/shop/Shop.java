package shop;

import com.openhtmltopdf.pdfboxout.PdfRendererBuilder;
import java.io.FileOutputStream;
import org.jsoup.Jsoup;
import org.jsoup.helper.W3CDom;

/** Prints a page. */
public class Shop {
    public static void main(String[] arguments) throws Exception {
        try (var file = new FileOutputStream("menu.pdf")) {
            var page = new W3CDom().fromJsoup(Jsoup.parse("<p>tea"));
            new PdfRendererBuilder().withW3cDocument(page, "").toStream(file).run();
        }
    }
}
