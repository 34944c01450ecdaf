package com.example.warehouse;

import com.ibm.icu.text.Transliterator;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Types;
import org.apache.kafka.common.utils.Utils;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.en.EnglishAnalyzer;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.SparkSession;
import org.bouncycastle.crypto.digests.Blake2bDigest;
import org.bouncycastle.util.encoders.Hex;
import org.bson.Document;
import org.sqlite.JDBC;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;

/** A job with a large class path that works offline: it prepares orders for several stores. */
public final class Warehouse {
    private static final int REVISION = 0;

    private Warehouse() {}

    public static void main(String[] args) {
        SparkSession spark = SparkSession.builder().appName("warehouse").getOrCreate();
        spark.range(4)
                .map((MapFunction<Long, String>) Warehouse::prepare, Encoders.STRING())
                .collectAsList()
                .forEach(System.out::println);
        spark.stop();
    }

    private static String prepare(long id) throws IOException, SQLException {
        String text = Transliterator.getInstance("Any-Latin; Latin-ASCII").transliterate("Caf\u00e9 tables " + id);
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        Document order = new Document("revision", REVISION)
                .append("terms", terms(text))
                .append("pseudonym", pseudonym(bytes))
                .append("bucket", Transforms.bucket(16).bind(Types.LongType.get()).apply(id))
                .append("partition", Utils.toPositive(Utils.murmur2(bytes)) % 12)
                .append("tax", tax(id))
                .append("item", AttributeValue.fromS(text).toString())
                .append("object", PutObjectRequest.builder().bucket("orders").key(text).build().key());
        // New calls go here.
        return order.toJson();
    }

    private static Object2IntOpenHashMap<String> terms(String text) throws IOException {
        Object2IntOpenHashMap<String> counts = new Object2IntOpenHashMap<>();
        try (Analyzer english = new EnglishAnalyzer(); TokenStream tokens = english.tokenStream("text", text)) {
            CharTermAttribute term = tokens.addAttribute(CharTermAttribute.class);
            tokens.reset();
            while (tokens.incrementToken()) {
                counts.addTo(term.toString(), 1);
            }
        }
        return counts;
    }

    private static String pseudonym(byte[] name) {
        Blake2bDigest digest = new Blake2bDigest(64);
        byte[] hash = new byte[digest.getDigestSize()];
        digest.update(name, 0, name.length);
        digest.doFinal(hash, 0);
        return Hex.toHexString(hash);
    }

    private static double tax(long amount) throws SQLException {
        try (Connection rates = JDBC.createConnection("jdbc:sqlite::memory:", new Properties());
                Statement statement = rates.createStatement();
                ResultSet rate = statement.executeQuery("SELECT 0.25")) {
            rate.next();
            return amount * rate.getDouble(1);
        }
    }
}
