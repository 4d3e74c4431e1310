package dev.headway.auth.ldap;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;

/** Makes the JDK verify, during the TLS handshake, that the certificate matches the host name. */
final class HostVerifyingSocketFactory extends SSLSocketFactory {
  private final SSLSocketFactory sockets;

  HostVerifyingSocketFactory(SSLSocketFactory sockets) {
    this.sockets = sockets;
  }

  private static Socket withHostVerification(Socket socket) {
    SSLParameters parameters = ((SSLSocket) socket).getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("LDAPS");
    ((SSLSocket) socket).setSSLParameters(parameters);
    return socket;
  }

  @Override
  public Socket createSocket() throws IOException {
    return withHostVerification(sockets.createSocket());
  }

  @Override
  public Socket createSocket(Socket plain, String host, int port, boolean closesPlain)
      throws IOException {
    return withHostVerification(sockets.createSocket(plain, host, port, closesPlain));
  }

  @Override
  public Socket createSocket(String host, int port) throws IOException {
    return withHostVerification(sockets.createSocket(host, port));
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress local, int localPort)
      throws IOException {
    return withHostVerification(sockets.createSocket(host, port, local, localPort));
  }

  @Override
  public Socket createSocket(InetAddress host, int port) throws IOException {
    return withHostVerification(sockets.createSocket(host, port));
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort)
      throws IOException {
    return withHostVerification(sockets.createSocket(host, port, local, localPort));
  }

  @Override
  public String[] getDefaultCipherSuites() {
    return sockets.getDefaultCipherSuites();
  }

  @Override
  public String[] getSupportedCipherSuites() {
    return sockets.getSupportedCipherSuites();
  }
}
