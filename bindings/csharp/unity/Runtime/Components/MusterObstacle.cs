#nullable enable
using UnityEngine;

namespace Muster.Unity
{
    /// <summary>An upright box or cylinder that fills its transform, as Unity's cube does, and follows it.</summary>
    [AddComponentMenu("Muster/Obstacle")]
    public sealed class MusterObstacle : MonoBehaviour
    {
        [Tooltip("A cylinder instead of a box.")]
        public bool isRound;

        [Tooltip("Before the transform's scale, in metres.")]
        public Vector3 size = new Vector3(1, 1, 1);

        private MusterWorld? owner;
        private Obstacle? obstacle;
        private (Vector3 Centre, Vector3 Extent, float Angle, bool IsRound) placed;

        private void OnEnable()
        {
            owner = MusterWorld.Above(this);
            FixedUpdate();
        }

        private void FixedUpdate()
        {
            Vector3 centre = transform.position, extent = Vector3.Scale(size, transform.lossyScale);
            var now = (centre, extent, transform.eulerAngles.y, isRound);
            if (owner == null || (obstacle != null && now.Equals(placed)))
            {
                return;
            }
            placed = now;
            float width = Mathf.Abs(extent.x), height = Mathf.Abs(extent.y), depth = Mathf.Abs(extent.z);
            Area area = isRound
                ? Area.Circle((centre.x, centre.z), Mathf.Max(width, depth) / 2)
                : Area.Box((centre.x, centre.z), width, depth, placed.Angle);
            obstacle?.Replace(area, height, centre.y - height / 2);
            obstacle ??= owner.World.AddObstacle(area, height, centre.y - height / 2);
        }

        private void OnDisable()
        {
            if (obstacle != null && owner != null && owner.Holds(obstacle.World))
            {
                obstacle.Remove();
            }
            obstacle = null;
        }
    }
}
