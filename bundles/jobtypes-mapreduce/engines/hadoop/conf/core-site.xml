<?xml version="1.0" encoding="UTF-8"?>
<!-- "hadoop fs" will not start without this file. A site's own, in HADOOP_CONF_DIR, comes first. -->
<configuration/>
