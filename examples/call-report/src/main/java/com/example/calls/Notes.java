package com.example.calls;

import org.jsoup.Jsoup;

/** Agents' notes, which the help desk stores as HTML. */
public final class Notes {
    private Notes() {}

    /** The words that a reader sees, without markup or link targets. */
    public static String plainText(String html) {
        return html == null ? "" : Jsoup.parse(html).text();
    }
}
