import java.util.Map;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.server.policy.CreateTopicPolicy;

/** Rules of the kind that managed services have. The least segment size is Confluent Cloud's. */
public class TopicPolicy implements CreateTopicPolicy {
  public void validate(RequestMetadata request) {
    String segment = request.configs().get("segment.bytes");
    if (request.topic().startsWith("__")) return;
    if (segment != null && Long.parseLong(segment) < 52_428_800) throw new PolicyViolationException("Segments are too small");
    if (segment != null && request.topic().startsWith("strict.")) throw new PolicyViolationException("Segments cannot be set");
    if (request.numPartitions() > 32) throw new PolicyViolationException("Too many partitions");
  }

  public void configure(Map<String, ?> settings) {}

  public void close() {}
}
