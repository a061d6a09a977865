package shop;

import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import org.apache.poi.xssf.usermodel.XSSFWorkbook;

/** Writes a spreadsheet, and reads it again. */
public class Shop {
    public static void main(String[] arguments) throws IOException {
        try (var book = new XSSFWorkbook(); var file = new FileOutputStream("items.xlsx")) {
            book.createSheet().createRow(0).createCell(0).setCellValue("tea");
            book.write(file);
        }
        try (var book = new XSSFWorkbook(new FileInputStream("items.xlsx"))) {
            System.out.println("read " + book.getSheetAt(0).getRow(0).getCell(0));
        }
    }
}
