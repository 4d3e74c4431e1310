package dev.headway.api.project;

import java.time.Instant;

/** A secret, without its value. */
public record SecretJson(String name, String setBy, Instant setTime) {}
