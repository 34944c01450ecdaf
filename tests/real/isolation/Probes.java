package com.example.probes;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.google.cloud.NoCredentials;
import com.google.cloud.storage.Blob;
import com.google.cloud.storage.BlobId;
import com.google.cloud.storage.Storage;
import com.google.cloud.storage.StorageOptions;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Streams;
import com.google.common.net.InternetDomainName;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonParser;
import com.google.gson.Strictness;
import com.google.gson.annotations.SerializedName;
import com.google.gson.reflect.TypeToken;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.List;
import org.apache.commons.lang3.IntegerRange;
import org.apache.commons.lang3.Strings;

/** Each probe needs a newer library than Spark 3.5 has. */
public final class Probes {
    private Probes() {}

    public static String guava() {
        ImmutableList<String> numbered =
                Streams.mapWithIndex(ImmutableList.of("a", "b").stream(), (text, i) -> text + i)
                        .collect(ImmutableList.toImmutableList());
        return numbered + " " + InternetDomainName.from("www.example.co.uk").topPrivateDomain();
    }

    public static final class Order {
        @JsonProperty("due_on")
        public LocalDate due = LocalDate.of(2024, 2, 29);
    }

    /** The date needs a module, which is found through its service file. */
    public static String jackson() throws IOException {
        ObjectMapper mapper = new ObjectMapper().findAndRegisterModules();
        mapper.disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS);
        mapper.getFactory().setStreamWriteConstraints(StreamWriteConstraints.defaults());
        JsonNode tree = mapper.valueToTree(new Order());
        return tree + " " + tree.propertyStream().count();
    }

    private static final class Person {
        @SerializedName("full_name")
        private String name;
    }

    public static String gson() {
        List<Person> people =
                new GsonBuilder()
                        .setStrictness(Strictness.STRICT)
                        .create()
                        .fromJson(
                                JsonParser.parseString("[{\"full_name\": \"Ada\"}]"),
                                new TypeToken<List<Person>>() {});
        return people.get(0).name;
    }

    public static String lang3() {
        return IntegerRange.of(1, 5).fit(9) + " " + Strings.CI.removeEnd("part.CSV", ".csv");
    }

    /** With credentials, project and host all given, the client looks none of them up. */
    public static String storage(String host) throws Exception {
        StorageOptions options =
                StorageOptions.newBuilder()
                        .setCredentials(NoCredentials.getInstance())
                        .setProjectId("probes")
                        .setHost(host)
                        .build();
        try (Storage storage = options.getService()) {
            Blob blob = storage.get(BlobId.of("bucket", "greeting"));
            return blob.getSize() + " " + new String(blob.getContent(), StandardCharsets.UTF_8);
        }
    }
}
