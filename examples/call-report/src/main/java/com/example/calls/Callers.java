package com.example.calls;

import com.google.i18n.phonenumbers.NumberParseException;
import com.google.i18n.phonenumbers.PhoneNumberUtil;

/** Telephone numbers as agents type them. */
public final class Callers {
    private static final String HELP_DESK_COUNTRY = "US";
    private static final String UNKNOWN = "unknown";

    private Callers() {}

    /** The ISO code of the country that a number belongs to. */
    public static String country(String number) {
        PhoneNumberUtil numbers = PhoneNumberUtil.getInstance();
        try {
            String region = numbers.getRegionCodeForNumber(numbers.parse(number, HELP_DESK_COUNTRY));
            return region == null ? UNKNOWN : region;
        } catch (NumberParseException withheld) {
            return UNKNOWN;
        }
    }
}
