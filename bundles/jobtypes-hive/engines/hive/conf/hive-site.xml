<?xml version="1.0" encoding="UTF-8"?>
<!-- Hive, or only its metastore for Spark, inside one job's JVM. The class Warehouse sets the two system properties that name its folders. -->
<configuration>
  <!-- What lasts. Derby finds the database under derby.system.home. -->
  <property><name>javax.jdo.option.ConnectionURL</name><value>jdbc:derby:metastore;create=true</value></property>
  <property><name>hive.metastore.warehouse.dir</name><value>file:${headway.hive.data}/warehouse</value></property>

  <!-- The jars hold no script that makes the metastore's tables. -->
  <property><name>datanucleus.schema.autoCreateAll</name><value>true</value></property>
  <property><name>hive.metastore.schema.verification</name><value>false</value></property>

  <!-- Spark changes tables without updating their statistics, so count(*) must read the rows. -->
  <property><name>hive.compute.query.using.stats</name><value>false</value></property>

  <!-- Spark assigns rows to buckets with another hash function, so no query may rely on the bucket that a row is in. -->
  <property><name>hive.tez.bucket.pruning</name><value>false</value></property>
  <property><name>hive.convert.join.bucket.mapjoin.tez</name><value>false</value></property>
  <property><name>hive.auto.convert.sortmerge.join</name><value>false</value></property>
  <property><name>hive.optimize.bucketingsorting</name><value>false</value></property>

  <!-- What goes with the attempt, so that even a kill leaves nothing behind. -->
  <property><name>hadoop.tmp.dir</name><value>${headway.hive.scratch}/hadoop</value></property>
  <property><name>mapreduce.jobtracker.staging.root.dir</name><value>${headway.hive.scratch}/hadoop/staging</value></property>
  <property><name>hive.exec.scratchdir</name><value>file:${headway.hive.scratch}/scratch</value></property>
  <property><name>hive.exec.local.scratchdir</name><value>${headway.hive.scratch}/local</value></property>
  <property><name>hive.exec.stagingdir</name><value>${headway.hive.scratch}/staging/.hive-staging</value></property>
  <property><name>hive.downloaded.resources.dir</name><value>${headway.hive.scratch}/resources</value></property>
  <property><name>hive.querylog.location</name><value>${headway.hive.scratch}/history</value></property>
  <property><name>hive.server2.logging.operation.log.location</name><value>${headway.hive.scratch}/operations</value></property>
  <property><name>hive.user.install.directory</name><value>file:${headway.hive.scratch}/user</value></property>

  <!-- Tez runs in this JVM. With its network on, it would listen on every address. -->
  <property><name>hive.execution.engine</name><value>tez</value></property>
  <property><name>tez.local.mode</name><value>true</value></property>
  <property><name>tez.local.mode.without.network</name><value>true</value></property>
  <property><name>tez.ignore.lib.uris</name><value>true</value></property>
  <property><name>tez.runtime.optimize.local.fetch</name><value>true</value></property>

  <!-- Hive keeps one thread pool for a JVM's tasks, and the first task to end shuts it down under the others. -->
  <property><name>tez.am.inline.task.execution.max-tasks</name><value>1</value></property>

  <!-- There is no other machine on which a task might do better. -->
  <property><name>tez.am.task.max.failed.attempts</name><value>1</value></property>

  <!-- Tasks share one heap, and the defaults give each the buffers of a container. -->
  <property><name>tez.runtime.io.sort.mb</name><value>32</value></property>
  <property><name>tez.runtime.unordered.output.buffer.size-mb</name><value>16</value></property>

  <!-- For a script that chooses MapReduce. A child JVM would need an installation's scripts. -->
  <property><name>hive.exec.submit.local.task.via.child</name><value>false</value></property>

  <!-- Services of a long-lived server. -->
  <property><name>hive.server2.enable.doAs</name><value>false</value></property>
  <property><name>hive.notification.event.poll.interval</name><value>0</value></property>
  <property><name>hive.scheduled.queries.executor.enabled</name><value>false</value></property>
  <property><name>hive.query.results.cache.enabled</name><value>false</value></property>

  <!-- Progress goes to the query's log, and not to the console as well. -->
  <property><name>hive.session.silent</name><value>true</value></property>
  <property><name>hive.server2.in.place.progress</name><value>false</value></property>

  <!-- The driver cannot fetch the log while it waits for a query's status. -->
  <property><name>hive.server2.long.polling.timeout</name><value>500ms</value></property>

  <!-- A script that turns concurrency on would otherwise wait for a ZooKeeper that is not there. -->
  <property><name>hive.lock.manager</name><value>org.apache.hadoop.hive.ql.lockmgr.EmbeddedLockManager</value></property>

  <!-- Headings are columns' names, without their tables'. -->
  <property><name>hive.resultset.use.unique.column.names</name><value>false</value></property>
</configuration>
