package dev.headway.auth.ldap;

import static java.util.Objects.requireNonNullElse;

import com.unboundid.ldap.sdk.DN;
import com.unboundid.ldap.sdk.Entry;
import com.unboundid.ldap.sdk.Filter;
import com.unboundid.ldap.sdk.LDAPConnection;
import com.unboundid.ldap.sdk.LDAPException;
import com.unboundid.ldap.sdk.RDN;
import com.unboundid.ldap.sdk.ResultCode;
import com.unboundid.ldap.sdk.SearchRequest;
import com.unboundid.ldap.sdk.SearchResultEntry;
import com.unboundid.ldap.sdk.SearchScope;
import dev.headway.core.Settings;
import dev.headway.internal.settings.LdapSettings;
import dev.headway.internal.settings.Setting;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds a user's LDAP groups, and decides whether they allow login or grant admin rights. Groups
 * are compared by DN, ignoring case. Only a group directly under a search base is known by its
 * short name, so that someone who can create a group elsewhere, or deeper, gains nothing by
 * choosing its name.
 */
final class LdapGroups {
  static final String MEMBER_OF = "memberOf";
  static final String PRIMARY_GROUP = "gidNumber";

  private final List<DN> bases;
  private final boolean isEmbedded;
  private final Set<DN> allowed;
  private final Set<DN> admins;

  LdapGroups(Settings settings) {
    this.bases =
        Stream.of(LdapSettings.GROUP_BASE, LdapSettings.GROUPS_BASE)
            .flatMap(key -> items(settings, key, ";").map(base -> parse(key, base)))
            .distinct()
            .toList();
    this.isEmbedded = LdapSettings.EMBEDDED_GROUPS.from(settings);
    this.allowed = configuredGroups(settings, LdapSettings.ALLOWED_GROUPS);
    this.admins = configuredGroups(settings, LdapSettings.ADMIN_GROUPS);
  }

  private static Stream<String> items(
      Settings settings, Setting<Optional<String>> key, String separator) {
    return key.from(settings).stream()
        .flatMap(list -> Stream.of(list.split(separator)))
        .map(String::strip)
        .filter(item -> !item.isEmpty());
  }

  private static DN parse(Setting<Optional<String>> key, String name) {
    try {
      return new DN(name);
    } catch (LDAPException e) {
      throw LdapSettingsCheck.refusal(
          key, "has '%s', which is no DN such as ou=groups,dc=example,dc=org".formatted(name));
    }
  }

  private Set<DN> configuredGroups(Settings settings, Setting<Optional<String>> key) {
    Set<DN> groups = new HashSet<>();
    for (String item : items(settings, key, ";").toList()) {
      if (item.contains("=")) {
        groups.add(parse(key, item));
      } else if (bases.isEmpty()) {
        throw LdapSettingsCheck.refusal(
            key,
            "names '%s', and a group of that name could be anywhere. Set %s, or give the group's whole DN"
                .formatted(item, LdapSettings.GROUP_BASE));
      } else {
        for (String name : item.split(",", -1)) {
          bases.forEach(base -> groups.add(new DN(new RDN("cn", name.strip()), base)));
        }
      }
    }
    return groups;
  }

  /** Returns the user's groups, including the groups that contain them, to any depth. */
  Set<DN> groupsOf(Entry user, String name, LDAPConnection connection) throws LDAPException {
    Set<DN> all = new HashSet<>();
    List<DN> found =
        isEmbedded ? memberOf(user) : search(directMembershipFilters(user, name), connection);
    while (true) {
      List<DN> fresh = new ArrayList<>(found);
      fresh.removeIf(group -> !all.add(group));
      if (fresh.isEmpty()) {
        return all;
      }
      found = parents(fresh, connection);
    }
  }

  private static List<Filter> directMembershipFilters(Entry user, String name) {
    List<Filter> filters = new ArrayList<>(memberFilters(user.getDN()));
    filters.add(Filter.createEqualityFilter("memberUid", name));
    Optional.ofNullable(user.getAttributeValue(PRIMARY_GROUP))
        .map(
            number ->
                Filter.createANDFilter(
                    Filter.createEqualityFilter("objectClass", "posixGroup"),
                    Filter.createEqualityFilter(PRIMARY_GROUP, number)))
        .ifPresent(filters::add);
    return filters;
  }

  private static List<Filter> memberFilters(String member) {
    return List.of(
        Filter.createEqualityFilter("member", member),
        Filter.createEqualityFilter("uniqueMember", member));
  }

  private List<DN> parents(List<DN> groups, LDAPConnection connection) throws LDAPException {
    if (!isEmbedded) {
      return search(
          groups.stream().flatMap(group -> memberFilters(group.toString()).stream()).toList(),
          connection);
    }
    List<DN> parents = new ArrayList<>();
    for (DN group : groups) {
      for (Entry entry : read(group, Filter.createPresenceFilter(MEMBER_OF), connection)) {
        parents.addAll(memberOf(entry));
      }
    }
    return parents;
  }

  private static List<DN> memberOf(Entry entry) throws LDAPException {
    List<DN> groups = new ArrayList<>();
    for (String group : requireNonNullElse(entry.getAttributeValues(MEMBER_OF), new String[0])) {
      groups.add(new DN(group));
    }
    return groups;
  }

  /**
   * Finds the matching groups under the search bases, and among the configured groups that lie
   * outside them.
   */
  private List<DN> search(List<Filter> filters, LDAPConnection connection) throws LDAPException {
    Filter filter = Filter.createORFilter(filters);
    List<Entry> entries = new ArrayList<>();
    for (DN base : bases) {
      entries.addAll(
          connection
              .search(base.toString(), SearchScope.SUB, filter, SearchRequest.NO_ATTRIBUTES)
              .getSearchEntries());
    }
    for (DN group : Stream.concat(allowed.stream(), admins.stream()).toList()) {
      if (bases.stream().noneMatch(base -> base.isAncestorOf(group, true))) {
        entries.addAll(read(group, filter, connection));
      }
    }
    List<DN> groups = new ArrayList<>();
    for (Entry entry : entries) {
      groups.add(entry.getParsedDN());
    }
    return groups;
  }

  /**
   * Reads one group. Returns nothing if the group no longer exists or is held by another server.
   */
  private static List<SearchResultEntry> read(DN group, Filter filter, LDAPConnection connection)
      throws LDAPException {
    try {
      return connection
          .search(group.toString(), SearchScope.BASE, filter, MEMBER_OF)
          .getSearchEntries();
    } catch (LDAPException e) {
      if (Set.of(ResultCode.NO_SUCH_OBJECT, ResultCode.REFERRAL).contains(e.getResultCode())) {
        return List.of();
      }
      throw e;
    }
  }

  /** Returns the short names by which grants and the users file refer to these groups. */
  Set<String> names(Set<DN> groups) {
    return groups.stream()
        .filter(group -> group.getParent() != null && bases.contains(group.getParent()))
        .map(group -> group.getRDN().getAttributeValues()[0])
        .collect(Collectors.toSet());
  }

  boolean allowsLogin(Set<DN> groups) {
    return allowed.isEmpty() || !Collections.disjoint(groups, allowed) || grantsAdmin(groups);
  }

  boolean grantsAdmin(Set<DN> groups) {
    return !Collections.disjoint(groups, admins);
  }
}
