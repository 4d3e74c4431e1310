package dev.headway.notify;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The addresses are only parsed. Nothing is sent to any. */
class LocalAddressesTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "127.0.0.1",
        "127.255.3.4",
        "0.0.0.0",
        "0.1.2.3",
        "169.254.169.254",
        "169.254.0.1",
        "100.100.100.200",
        "224.0.0.1",
        "::1",
        "::",
        "fe80::1",
        "febf::1",
        "ff02::1",
        "fd00:ec2::254",
        "fd20:ce::254",
        "::ffff:127.0.0.1",
        "::ffff:a9fe:a9fe",
        "::127.0.0.1",
        "::ffff:0:7f00:1",
        "64:ff9b::169.254.169.254",
        "2002:7f00:1::"
      })
  void local(String address) throws UnknownHostException {
    assertThat(LocalAddresses.contains(InetAddress.getByName(address))).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "10.0.0.1",
        "192.168.1.127",
        "128.0.0.1",
        "169.253.1.1",
        "100.100.100.201",
        "2001:db8::1",
        "7f00::1",
        "fd12::1",
        "::ffff:10.0.0.1",
        "64:ff9b::192.0.2.1"
      })
  void notLocal(String address) throws UnknownHostException {
    assertThat(LocalAddresses.contains(InetAddress.getByName(address))).isFalse();
  }

  @Test
  void aMappedAddressThatAResolverLeftAsIpv6() throws UnknownHostException {
    byte[] mapped = HexFormat.of().parseHex("00000000000000000000ffff7f000001");
    assertThat(LocalAddresses.contains(Inet6Address.getByAddress(null, mapped, 0))).isTrue();
  }
}
