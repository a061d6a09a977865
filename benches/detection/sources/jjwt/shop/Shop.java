package shop;

import io.jsonwebtoken.Jwts;

/** Signs a token, and reads it again. */
public class Shop {
    public static void main(String[] arguments) {
        var key = Jwts.SIG.HS256.key().build();
        String token = Jwts.builder().subject("tea").signWith(key).compact();
        System.out.println(Jwts.parser().verifyWith(key).build().parseSignedClaims(token).getPayload());
    }
}
