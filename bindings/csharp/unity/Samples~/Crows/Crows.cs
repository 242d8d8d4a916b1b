#nullable enable
using Muster.Unity;
using UnityEngine;

namespace Muster.Samples
{
    /// <summary>Crows fly to a target, past a tower. Put this on an empty object, play, and drag the target.</summary>
    public sealed class Crows : MonoBehaviour
    {
        [Tooltip("A model that faces +z. Without one, each crow is a flat box.")]
        public GameObject? crow;

        private void Awake()
        {
            gameObject.AddComponent<MusterWorld>().seed = 1;
            Box("Tower", new Vector3(0, 15, 0), new Vector3(8, 30, 8)).AddComponent<MusterObstacle>();
            if (crow == null)
            {
                crow = Box("Crow", new Vector3(0, 0, 0), new Vector3(0.9f, 0.1f, 0.4f));
                crow.SetActive(false);
            }

            var roost = new GameObject("Flock");
            roost.transform.SetParent(transform);
            roost.transform.position = new Vector3(-50, 12, 0);
            MusterGroup flock = roost.AddComponent<MusterGroup>();
            flock.kind = GroupKind.Flock;
            flock.count = 60;
            flock.speed = 9;
            flock.altitude = new Vector2(8, 16);
            flock.prefab = crow;
            flock.target = Box("Target", new Vector3(50, 12, 0), new Vector3(1, 1, 1)).transform;
        }

        private GameObject Box(string title, Vector3 centre, Vector3 size)
        {
            GameObject box = GameObject.CreatePrimitive(PrimitiveType.Cube);
            box.name = title;
            box.transform.SetParent(transform);
            box.transform.position = centre;
            box.transform.localScale = size;
            return box;
        }
    }
}
