package dev.headway.api.notice;

import dev.headway.api.json.Description;
import java.util.List;

/** What each channel answered to a test notice. */
public record ChannelTestReport(List<ChannelAnswer> channels) {

  /** The outcome for one channel. */
  public record ChannelAnswer(
      @Description("Empty if the channel's destination could not be worked out.") String channel,
      @Description("A host, or a channel.") String receiver,
      boolean isDelivered,
      String answer) {}
}
