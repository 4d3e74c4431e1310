package dev.headway.http;

import java.nio.file.Path;
import java.util.Optional;

/**
 * A request's parameters, from its query and from a form or a multipart body.
 *
 * @param file the part named {@code file} of a multipart body; it is deleted once the route has
 *     answered
 * @param hasUnreadBody whether the request has a body of another type, such as JSON
 */
public record Form(
    Parameters parameters, boolean isMultipart, Optional<Attachment> file, boolean hasUnreadBody) {
  /** An uploaded file, with the name and the media type that the client gave it. */
  public record Attachment(String name, String type, Path content) {}
}
