package dev.headway.api.notice;

import dev.headway.api.json.Description;
import java.util.List;
import java.util.Optional;

/** A test of the server's own channels. */
public record ChannelTest(
    @Description("Who gets the test mail. Default: the caller, or else mail.sender.")
        Optional<List<String>> mailTo) {}
