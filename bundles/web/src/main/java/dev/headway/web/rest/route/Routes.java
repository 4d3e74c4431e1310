package dev.headway.web.rest.route;

import dev.headway.api.json.Json;
import dev.headway.api.json.None;
import dev.headway.api.json.Page;
import dev.headway.http.EventStream;
import dev.headway.http.Exchange;
import dev.headway.http.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import org.eclipse.jetty.http.HttpStatus;

/**
 * The table of the API's operations. A route's handler must return the type that the route
 * declares.
 */
public final class Routes {

  private final List<Route> all = new ArrayList<>();

  /** The signature is a method and a path, as in {@code GET /runs}. */
  public Builder<None> add(String signature, String id, String summary) {
    return new Builder<>(signature, id, summary, None.class);
  }

  public List<Route> all() {
    return all;
  }

  /** Builds a route. The route is added to the table when its reply and handler are given. */
  public final class Builder<I> {
    private final String signature;
    private final String id;
    private final String summary;
    private final Class<I> input;

    private Builder(String signature, String id, String summary, Class<I> input) {
      this.signature = signature;
      this.id = id;
      this.summary = summary;
      this.input = input;
    }

    public <T extends Record> Builder<T> taking(Class<T> type) {
      return new Builder<>(signature, id, summary, type);
    }

    public <O extends Record> void answers(Class<O> type, BiFunction<Invocation, I, O> handler) {
      finish(HttpStatus.OK_200, new Route.RecordOutput(type), handler.andThen(Routes::json));
    }

    public <O extends Record> void creates(Class<O> type, BiFunction<Invocation, I, O> handler) {
      finish(HttpStatus.CREATED_201, new Route.RecordOutput(type), handler.andThen(Routes::json));
    }

    /** The handler reads the zip itself, once it has checked the caller's rights. */
    public <O extends Record> void createsFromZip(
        Class<O> type, BiFunction<Invocation, I, O> handler) {
      takesZip(
          HttpStatus.CREATED_201,
          new Route.RecordOutput(type),
          handler.andThen(value -> json(value).withStatus(HttpStatus.CREATED_201)));
    }

    /** As {@link #createsFromZip}, but the status is 200 if the reply says that nothing is new. */
    public <O extends Record> void mayCreateFromZip(
        Class<O> type, Predicate<O> isCreated, BiFunction<Invocation, I, O> handler) {
      takesZip(
          HttpStatus.CREATED_201,
          new Route.NewOrExistingOutput(type),
          handler.andThen(
              value ->
                  json(value)
                      .withStatus(
                          isCreated.test(value) ? HttpStatus.CREATED_201 : HttpStatus.OK_200)));
    }

    /** As {@link #createsFromZip}, for an operation that stores nothing. */
    public <O extends Record> void answersZip(Class<O> type, BiFunction<Invocation, I, O> handler) {
      takesZip(HttpStatus.OK_200, new Route.RecordOutput(type), handler.andThen(Routes::json));
    }

    private void takesZip(
        int status, Route.Output output, BiFunction<Invocation, I, Reply> handler) {
      put(
          true,
          status,
          output,
          invocation ->
              handler.apply(
                  invocation, Json.readQuery(invocation.exchange().strictQuery().all(), input)));
    }

    public <O extends Record> void lists(
        Class<O> type, BiFunction<Invocation, I, Page<O>> handler) {
      finish(HttpStatus.OK_200, new Route.PageOutput(type), handler.andThen(Routes::json));
    }

    public void does(BiConsumer<Invocation, I> handler) {
      finish(
          HttpStatus.NO_CONTENT_204,
          new Route.NoOutput(),
          (invocation, given) -> {
            handler.accept(invocation, given);
            return Reply.text("");
          });
    }

    public void setsCookie(BiFunction<Invocation, I, Reply> handler) {
      finish(HttpStatus.NO_CONTENT_204, new Route.NoOutput(), handler);
    }

    public void sendsFile(String type, BiFunction<Invocation, I, Reply> handler) {
      finish(HttpStatus.OK_200, new Route.FileOutput(type), handler);
    }

    public void streams(
        Map<String, Class<?>> events, BiFunction<Invocation, I, EventStream.Source> handler) {
      finish(HttpStatus.OK_200, new Route.EventOutput(events), handler.andThen(Reply::events));
    }

    private void finish(int status, Route.Output output, BiFunction<Invocation, I, Reply> handler) {
      put(
          false,
          status,
          output,
          invocation -> handler.apply(invocation, read(invocation.exchange())).withStatus(status));
    }

    private I read(Exchange exchange) {
      if (signature.startsWith("GET ")) {
        return Json.readQuery(exchange.strictQuery().all(), input);
      }
      Json.readQuery(exchange.query().all(), None.class);
      return Json.readBody(exchange.text(), input);
    }

    private void put(
        boolean takesZip, int status, Route.Output output, Function<Invocation, Reply> handler) {
      String[] words = signature.split(" ", 2);
      all.add(new Route(words[0], words[1], id, summary, input, takesZip, status, output, handler));
    }
  }

  private static Reply json(Object value) {
    return Reply.json(Json.write(value) + "\n");
  }
}
