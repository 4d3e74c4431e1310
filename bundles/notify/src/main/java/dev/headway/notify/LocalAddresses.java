package dev.headway.notify;

import java.net.InetAddress;
import java.util.HexFormat;
import java.util.List;

/**
 * Recognises the addresses that only the server itself should reach: its own ports, and a cloud's
 * metadata service, which hands out credentials.
 */
final class LocalAddresses {
  /** In hexadecimal: 0/8, 127/8, 169.254/16, 224.0.0/24 and Alibaba Cloud's metadata service. */
  private static final List<String> IPV4 = List.of("00", "7f", "a9fe", "e00000", "646464c8");

  /** The metadata services of AWS and of Google Cloud, which are not link-local in IPv6. */
  private static final List<String> IPV6 = List.of("fd000ec2", "fd2000ce000000000000000000000254");

  /**
   * The prefixes of IPv6 addresses that embed an IPv4 address: compatible, which includes :: and
   * ::1; mapped; translated; NAT64, global and local; and 6to4.
   */
  private static final List<String> IPV4_EMBEDDING_PREFIXES =
      List.of(
          "000000000000000000000000",
          "00000000000000000000ffff",
          "0000000000000000ffff0000",
          "0064ff9b0000000000000000",
          "0064ff9b0001000000000000",
          "2002");

  private LocalAddresses() {}

  static boolean contains(InetAddress address) {
    String hex = HexFormat.of().formatHex(address.getAddress());
    if (address.getAddress().length == 4) {
      return startsWithAny(hex, IPV4);
    }
    return address.isLinkLocalAddress()
        || address.isMCLinkLocal()
        || address.isMCNodeLocal()
        || startsWithAny(hex, IPV6)
        || IPV4_EMBEDDING_PREFIXES.stream()
            .anyMatch(
                prefix ->
                    hex.startsWith(prefix) && startsWithAny(hex.substring(prefix.length()), IPV4));
  }

  private static boolean startsWithAny(String hex, List<String> prefixes) {
    return prefixes.stream().anyMatch(hex::startsWith);
  }
}
