#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Muster.Unity
{
    /// <summary>
    /// A group that starts round its transform, goes to a target, and moves a prefab for each member.
    /// </summary>
    [AddComponentMenu("Muster/Group")]
    public sealed class MusterGroup : MonoBehaviour
    {
        // A target that has moved by less than this is not worth a new order.
        private const float RetargetMetres = 0.5f;

        public GroupKind kind;

        [Min(0)]
        public int count = 20;

        [Tooltip("Of each body, in metres.")]
        public float radius = (float)Defaults.Radius;

        [Tooltip("The pace that it keeps, in m/s.")]
        public float speed = (float)Defaults.Speed;

        [Tooltip("The lowest and highest that a flock flies, in metres. Zero keeps it on the ground.")]
        public Vector2 altitude;

        [Tooltip("A model that faces +z.")]
        public GameObject? prefab;

        [Tooltip("Where it goes. It follows when this moves.")]
        public Transform? target;

        private readonly Dictionary<AgentId, Member> members = new Dictionary<AgentId, Member>();
        private MusterWorld? owner;
        private Vector3? goal;

        /// <summary>Raised before the group is made, for a script to set any other key.</summary>
        public event Action<GroupOptions>? Configuring;

        /// <summary>The group, from Start on.</summary>
        public Group? Group { get; private set; }

        /// <summary>The instance of the prefab that stands for an agent, if it is a member. Destroying the instance removes the agent.</summary>
        public Transform? BodyOf(AgentId agent) =>
            members.TryGetValue(agent, out Member? member) && member.Body != null ? member.Body : null;

        private void Start()
        {
            var options = new GroupOptions
            {
                Count = count,
                At = transform.position.ToPoint(),
                Facing = transform.Heading(),
                Radius = radius,
                Speed = speed,
                Altitude = kind == GroupKind.Flock && altitude.y > 0 ? (altitude.x, altitude.y) : null,
            };
            Configuring?.Invoke(options);
            owner = MusterWorld.Above(this);
            Group = owner.World.AddGroup(kind, options);
            owner.Stepped += Track;
            Track();
        }

        private void FixedUpdate()
        {
            if (target != null && !(goal is Vector3 last && Vector3.Distance(last, target.position) < RetargetMetres))
            {
                goal = target.position;
                Group?.Go(target.position.ToPoint());
            }
        }

        private void Update()
        {
            float share = (Time.time - Time.fixedTime) / Time.fixedDeltaTime;
            foreach (Member member in members.Values)
            {
                if (member.Body != null)
                {
                    member.Body.SetPositionAndRotation(
                        Vector3.Lerp(member.Before.position, member.Now.position, share),
                        Quaternion.Slerp(member.Before.rotation, member.Now.rotation, share));
                }
            }
        }

        private void Track()
        {
            if (Group == null || prefab == null)
            {
                return;
            }
            World world = Group.World;
            RemoveAgentsWithoutBodies(Group);
            ReadOnlySpan<AgentId> ids = world.Ids;
            ReadOnlySpan<ulong> groups = world.Memberships;
            ReadOnlySpan<System.Numerics.Vector3> positions = world.Positions;
            ReadOnlySpan<float> headings = world.Headings, pitches = world.Pitches, rolls = world.Rolls;
            int present = 0;
            for (int row = 0; row < ids.Length; row++)
            {
                if (groups[row] == Group.Id)
                {
                    Quaternion attitude = Conversions.Attitude(headings[row], pitches[row], rolls[row]);
                    Move(ids[row], new Pose(positions[row].ToUnity(), attitude), prefab);
                    present++;
                }
            }
            if (present < members.Count)
            {
                RemoveModels(members.Keys.Except(Group.Members()).ToArray());
            }
        }

        private void RemoveAgentsWithoutBodies(Group group)
        {
            List<AgentId>? bodiless = null;
            foreach (KeyValuePair<AgentId, Member> member in members)
            {
                if (member.Value.Body == null)
                {
                    (bodiless ??= new List<AgentId>()).Add(member.Key);
                }
            }
            if (bodiless != null)
            {
                group.World.Select(bodiless.Intersect(group.Members()).ToArray()).Remove();
            }
        }

        private void Move(AgentId agent, Pose pose, GameObject model)
        {
            if (!members.TryGetValue(agent, out Member? member))
            {
                Transform body = Instantiate(model, pose.position, pose.rotation, transform).transform;
                body.gameObject.SetActive(true);
                members[agent] = member = new Member(body) { Now = pose };
            }
            (member.Before, member.Now) = (member.Now, pose);
        }

        private void RemoveModels(AgentId[] agents)
        {
            foreach (AgentId agent in agents)
            {
                if (members.Remove(agent, out Member? member) && member.Body != null)
                {
                    Destroy(member.Body.gameObject);
                }
            }
        }

        private void OnDestroy()
        {
            RemoveModels(members.Keys.ToArray());
            if (Group != null && owner != null && owner.Holds(Group.World))
            {
                owner.Stepped -= Track;
                Array.Find(Group.World.Groups(), Group.Equals)?.Remove();
            }
        }

        private sealed class Member
        {
            public readonly Transform Body;
            public Pose Before, Now;

            public Member(Transform body) => Body = body;
        }
    }
}
