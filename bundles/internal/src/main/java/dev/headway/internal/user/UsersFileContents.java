package dev.headway.internal.user;

import dev.headway.core.RefusedException;
import dev.headway.core.user.Right;
import dev.headway.core.user.User;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.DefaultHandler;

/**
 * The parsed contents of a users file.
 *
 * @param passwords in plain text, or as bcrypt hashes
 */
public record UsersFileContents(
    Map<String, User> users,
    Map<String, String> passwords,
    Map<String, Set<Right>> rightsOfGroups) {
  public static final UsersFileContents EMPTY = new UsersFileContents(Map.of(), Map.of(), Map.of());

  public static UsersFileContents read(Path file, Consumer<String> warnings) {
    Element root = parse(file);
    Map<String, Set<Right>> roles = new HashMap<>();
    for (Element role : elements(root, "role", warnings, "name")) {
      roles.put(
          role.getAttribute("name"),
          items(role, "permissions").stream()
              .flatMap(name -> Right.named(name).stream())
              .collect(Collectors.toSet()));
    }
    UsersFileContents contents =
        new UsersFileContents(new HashMap<>(), new HashMap<>(), new HashMap<>());
    for (Element group : elements(root, "group", warnings, "name")) {
      contents.rightsOfGroups.put(group.getAttribute("name"), rights(group, roles, warnings));
    }
    for (Element user : elements(root, "user", warnings, "username", "password")) {
      String name = user.getAttribute("username");
      String email = user.getAttribute("email");
      contents.users.put(
          name,
          new User(
              name,
              items(user, "groups"),
              rights(user, roles, warnings),
              items(user, "proxy"),
              email.isBlank() ? null : email));
      contents.passwords.put(name, user.getAttribute("password"));
    }
    return contents;
  }

  public User withRightsOfGroups(User user) {
    Set<Right> rights = new HashSet<>(user.rights());
    rightsOfGroups.forEach((group, given) -> rights.addAll(user.isIn(group) ? given : Set.of()));
    return new User(user.name(), user.groups(), rights, user.proxies(), user.email());
  }

  @Override
  public String toString() {
    return "UsersFileContents" + users.keySet();
  }

  private static Element parse(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultInstance();
      factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
      DocumentBuilder builder = factory.newDocumentBuilder();
      // Without a handler, the parser also prints the errors that it throws.
      builder.setErrorHandler(new DefaultHandler());
      Element root = builder.parse(in).getDocumentElement();
      if (!root.getTagName().equals("azkaban-users")) {
        throw RefusedException.invalid(
            "%s: The root element must be azkaban-users.".formatted(file));
      }
      return root;
    } catch (SAXParseException e) {
      throw RefusedException.invalid(
          "%s:%d: %s".formatted(file, e.getLineNumber(), e.getMessage()));
    } catch (IOException | SAXException | ParserConfigurationException e) {
      throw RefusedException.invalid("%s cannot be read: %s.".formatted(file, e));
    }
  }

  private static List<Element> elements(
      Element root, String tag, Consumer<String> warnings, String... required) {
    NodeList all = root.getElementsByTagName(tag);
    List<Element> complete = new ArrayList<>();
    for (int i = 0; i < all.getLength(); i++) {
      Element element = (Element) all.item(i);
      if (Stream.of(required).map(element::getAttribute).noneMatch(String::isEmpty)) {
        complete.add(element);
      } else {
        warnings.accept(
            "The %s at position %d is left out: it needs %s."
                .formatted(tag, i + 1, String.join(" and ", required)));
      }
    }
    return complete;
  }

  private static Set<Right> rights(
      Element holder, Map<String, Set<Right>> roles, Consumer<String> warnings) {
    Set<Right> rights = new HashSet<>();
    for (String role : items(holder, "roles")) {
      if (!roles.containsKey(role)) {
        warnings.accept("The role '%s' is not defined, so it gives no rights.".formatted(role));
      }
      rights.addAll(roles.getOrDefault(role, Set.of()));
    }
    return rights;
  }

  private static Set<String> items(Element element, String attribute) {
    return Stream.of(element.getAttribute(attribute).split(","))
        .map(String::strip)
        .filter(item -> !item.isEmpty())
        .collect(Collectors.toSet());
  }
}
