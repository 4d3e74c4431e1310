package dev.headway.runners.tokens;

import dev.headway.runners.JobFailure;
import dev.headway.runners.Runner;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.security.PrivilegedExceptionAction;
import java.util.LinkedHashSet;
import java.util.Set;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.v2.api.HSClientProtocol;
import org.apache.hadoop.mapreduce.v2.api.protocolrecords.GetDelegationTokenRequest;
import org.apache.hadoop.net.NetUtils;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.SecurityUtil;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.util.StringUtils;
import org.apache.hadoop.yarn.client.ClientRMProxy;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.HAUtil;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.ipc.YarnRPC;
import org.apache.hadoop.yarn.util.ConverterUtils;
import org.apache.hadoop.yarn.util.Records;

/** Tokens for the file systems, for YARN and for the job history server. */
final class HadoopTokens implements TokenSource {
  private static final String HISTORY_PRINCIPAL = "mapreduce.jobhistory.principal";

  private final YarnConfiguration configuration = new YarnConfiguration();
  private final UserGroupInformation user;
  private final Set<String> fileSystems = new LinkedHashSet<>();

  /** The site's and the job's further file systems are separated by commas. */
  HadoopTokens(String user, String ofSite, String ofJob) throws IOException, JobFailure {
    this.user = UserGroupInformation.createProxyUser(user, UserGroupInformation.getLoginUser());
    configuration.addResource("mapred-site.xml");
    // Hadoop's defaults would keep a job waiting for 15 minutes for a server that is down.
    shortenDefault(YarnConfiguration.RESOURCEMANAGER_CONNECT_MAX_WAIT_MS, "30000");
    shortenDefault("ipc.client.connect.max.retries", "2");
    fileSystems.add(FileSystem.getDefaultUri(configuration).toString());
    fileSystems.addAll(configuration.getTrimmedStringCollection("mapreduce.job.hdfs-servers"));
    fileSystems.addAll(StringUtils.getTrimmedStringCollection(ofSite));
    for (String uri : StringUtils.getTrimmedStringCollection(ofJob)) {
      addOfJob(uri);
    }
  }

  /**
   * A job may name only a file system that the site knows, because a server of the job's own could
   * pass the site's login on to a real one.
   */
  private void addOfJob(String uri) throws JobFailure {
    String root = rootOf(uri);
    if (configuration.getTrimmedStringCollection("dfs.nameservices").stream()
        .anyMatch(name -> root.equals("hdfs://" + name))) {
      fileSystems.add(root);
    } else if (fileSystems.stream().map(HadoopTokens::rootOf).noneMatch(root::equals)) {
      throw new JobFailure(
          "The job asks for a token for "
              + uri
              + ", which the site does not know. An admin can list it in the setting other_namenodes.");
    }
  }

  private static String rootOf(String uri) {
    return uri.replaceFirst("^(\\w+://[^/]*)/.*", "$1");
  }

  private void shortenDefault(String key, String value) {
    String[] sources = configuration.getPropertySources(key);
    if (sources == null || sources[sources.length - 1].endsWith("-default.xml")) {
      configuration.set(key, value);
    }
  }

  @Override
  public String name() {
    return "Hadoop";
  }

  @Override
  public void issue(Credentials credentials) throws Exception {
    String resourceManager = configuration.get(YarnConfiguration.RM_PRINCIPAL, "");
    // YARN refuses an application whose tokens it cannot renew.
    String renewer =
        resourceManager.isEmpty()
            ? user.getShortUserName()
            : SecurityUtil.getServerPrincipal(resourceManager, resourceManagerHost());
    user.doAs(
        (PrivilegedExceptionAction<Credentials>)
            () -> {
              for (String uri : fileSystems) {
                FileSystem.get(URI.create(uri), configuration)
                    .addDelegationTokens(renewer, credentials);
              }
              if (!resourceManager.isEmpty()) {
                addResourceManager(renewer, credentials);
              }
              if (configuration.get(HISTORY_PRINCIPAL) != null) {
                addHistoryServer(renewer, credentials);
              }
              return credentials;
            });
  }

  private String resourceManagerHost() {
    YarnConfiguration first = new YarnConfiguration(configuration);
    if (HAUtil.isHAEnabled(first)) {
      first.set(YarnConfiguration.RM_HA_ID, HAUtil.getRMHAIds(first).iterator().next());
    }
    return first
        .getSocketAddr(
            YarnConfiguration.RM_ADDRESS,
            YarnConfiguration.DEFAULT_RM_ADDRESS,
            YarnConfiguration.DEFAULT_RM_PORT)
        .getHostName();
  }

  private void addResourceManager(String renewer, Credentials credentials) throws Exception {
    YarnConfiguration withoutTimeline = new YarnConfiguration(configuration);
    withoutTimeline.setBoolean(YarnConfiguration.TIMELINE_SERVICE_ENABLED, false);
    try (YarnClient yarn = YarnClient.createYarnClient()) {
      yarn.init(withoutTimeline);
      yarn.start();
      Text service = ClientRMProxy.getRMDelegationTokenService(configuration);
      credentials.addToken(
          service,
          ConverterUtils.convertFromYarn(yarn.getRMDelegationToken(new Text(renewer)), service));
    }
  }

  /** Only MapReduce needs this server, so other jobs can run while it is down. */
  private void addHistoryServer(String renewer, Credentials credentials) {
    InetSocketAddress address =
        NetUtils.createSocketAddr(
            configuration.getTrimmed("mapreduce.jobhistory.address", "0.0.0.0:10020"));
    HSClientProtocol server =
        (HSClientProtocol)
            YarnRPC.create(configuration).getProxy(HSClientProtocol.class, address, configuration);
    GetDelegationTokenRequest request = Records.newRecord(GetDelegationTokenRequest.class);
    request.setRenewer(renewer);
    try {
      Token<?> token =
          ConverterUtils.convertFromYarn(
              server.getDelegationToken(request).getDelegationToken(), address);
      credentials.addToken(token.getService(), token);
    } catch (IOException e) {
      System.out.println(
          "The job history server gave no delegation token, so a MapReduce job cannot be submitted: "
              + Runner.describe(e));
    }
  }

  @Override
  public void cancel(Token<?> token) throws Exception {
    user.doAs(
        (PrivilegedExceptionAction<Token<?>>)
            () -> {
              token.cancel(configuration);
              return token;
            });
  }
}
