package dev.headway.web.rest;

import dev.headway.api.notice.ChannelTest;
import dev.headway.api.notice.ChannelTestReport;
import dev.headway.application.NoticeService;
import dev.headway.internal.alert.ChannelTester;
import dev.headway.web.rest.route.Routes;
import java.util.List;

/** The routes that send test notices. */
record NoticeRoutes(NoticeService notices) {

  void addTo(Routes routes) {
    routes
        .add(
            "POST /notices/test",
            "testChannels",
            "Sends a test notice through the server's mail and each of its own channels. For admins of the server.")
        .taking(ChannelTest.class)
        .answers(
            ChannelTestReport.class,
            (invocation, test) ->
                toJson(notices.testSite(invocation.caller(), test.mailTo().orElse(List.of()))));
    routes
        .add(
            "POST /projects/{project}/flows/{flow}/notices/test",
            "testChannelsOfFlow",
            "Sends a test notice to a flow's failure addresses and through each of its own channels. Needs EXECUTE.")
        .answers(
            ChannelTestReport.class,
            (invocation, none) ->
                toJson(
                    notices.testFlow(
                        invocation.caller(), invocation.project(), invocation.text("flow"))));
  }

  private static ChannelTestReport toJson(List<ChannelTester.Result> results) {
    return new ChannelTestReport(
        results.stream()
            .map(
                result ->
                    new ChannelTestReport.ChannelAnswer(
                        result.channel(), result.receiver(), result.isDelivered(), result.answer()))
            .toList());
  }
}
