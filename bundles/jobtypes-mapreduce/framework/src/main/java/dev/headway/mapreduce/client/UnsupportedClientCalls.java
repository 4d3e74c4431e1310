package dev.headway.mapreduce.client;

import java.io.IOException;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.ipc.ProtocolSignature;
import org.apache.hadoop.mapreduce.Cluster;
import org.apache.hadoop.mapreduce.ClusterMetrics;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.QueueAclsInfo;
import org.apache.hadoop.mapreduce.QueueInfo;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskTrackerInfo;
import org.apache.hadoop.mapreduce.protocol.ClientProtocol;
import org.apache.hadoop.mapreduce.security.token.delegation.DelegationTokenIdentifier;
import org.apache.hadoop.mapreduce.v2.LogParams;
import org.apache.hadoop.security.authorize.AccessControlList;
import org.apache.hadoop.security.token.Token;

/**
 * The calls of Hadoop's client protocol that Headway does not support, which describe or administer
 * the cluster itself. Most queries return an empty result, and the other calls throw.
 */
abstract class UnsupportedClientCalls implements ClientProtocol {
  private static final String NO_TOKENS =
      "Headway uses its own API tokens instead of delegation tokens.";

  private static IOException unsupported(String advice) {
    return new IOException("Headway does not support this call of Hadoop's client. " + advice);
  }

  @Override
  public ClusterMetrics getClusterMetrics() {
    return new ClusterMetrics();
  }

  @Override
  public Cluster.JobTrackerStatus getJobTrackerStatus() {
    return Cluster.JobTrackerStatus.RUNNING;
  }

  @Override
  public long getTaskTrackerExpiryInterval() {
    return 0;
  }

  @Override
  public AccessControlList getQueueAdmins(String queue) {
    return new AccessControlList(" ");
  }

  @Override
  public String getFilesystemName() {
    return "file:///";
  }

  @Override
  public String getJobHistoryDir() {
    return "";
  }

  @Override
  public TaskTrackerInfo[] getActiveTrackers() {
    return new TaskTrackerInfo[0];
  }

  @Override
  public TaskTrackerInfo[] getBlacklistedTrackers() {
    return new TaskTrackerInfo[0];
  }

  @Override
  public QueueInfo[] getQueues() {
    return new QueueInfo[0];
  }

  @Override
  public QueueInfo[] getRootQueues() {
    return new QueueInfo[0];
  }

  @Override
  public QueueInfo[] getChildQueues(String queue) {
    return new QueueInfo[0];
  }

  @Override
  public QueueAclsInfo[] getQueueAclsForCurrentUser() {
    return new QueueAclsInfo[0];
  }

  @Override
  public long getProtocolVersion(String protocol, long version) {
    return ClientProtocol.versionID;
  }

  @Override
  public ProtocolSignature getProtocolSignature(String protocol, long version, int hash) {
    return new ProtocolSignature(ClientProtocol.versionID, null);
  }

  @Override
  public QueueInfo getQueue(String queue) throws IOException {
    throw unsupported("Use 'headway queues'.");
  }

  @Override
  public void setJobPriority(JobID id, String priority) throws IOException {
    throw unsupported("A run's priority is set when it is submitted.");
  }

  @Override
  public boolean killTask(TaskAttemptID attempt, boolean fails) throws IOException {
    throw unsupported("Kill the whole job.");
  }

  @Override
  public LogParams getLogFileParams(JobID id, TaskAttemptID attempt) throws IOException {
    throw unsupported("Use 'headway logs RUN JOB --task ID'.");
  }

  @Override
  public Token<DelegationTokenIdentifier> getDelegationToken(Text renewer) throws IOException {
    throw unsupported(NO_TOKENS);
  }

  @Override
  public long renewDelegationToken(Token<DelegationTokenIdentifier> token) throws IOException {
    throw unsupported(NO_TOKENS);
  }

  @Override
  public void cancelDelegationToken(Token<DelegationTokenIdentifier> token) throws IOException {
    throw unsupported(NO_TOKENS);
  }
}
